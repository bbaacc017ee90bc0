#include "link/image.h"

enum { PAGE = 1 << 16 };

struct BkImage {
    BkData *original;
    BkSpan old;
    size_t size, page_count;
    uint8_t **pages; /* NULL where nothing was written */
};

static uint8_t *own_page(BkImage *image, size_t page) {
    size_t start = page * PAGE;
    if (!image->pages[page]) {
        image->pages[page] = g_malloc0(PAGE);
        if (start < image->old.size)
            memcpy(image->pages[page], image->old.data + start, MIN(PAGE, image->old.size - start));
    }
    return image->pages[page];
}

BkImage *bk_image_new(BkData *original, size_t size) {
    BkImage *image = g_new(BkImage, 1);
    *image = (BkImage){bk_data_ref(original), bk_data_span(original), size,
                       (size + PAGE - 1) / PAGE, NULL};
    image->pages = g_new0(uint8_t *, image->page_count);
    for (size_t page = image->old.size / PAGE; size > image->old.size && page < image->page_count;)
        own_page(image, page++);
    return image;
}

void bk_image_free(BkImage *image) {
    if (!image)
        return;
    for (size_t page = 0; page < image->page_count; page++)
        g_free(image->pages[page]);
    g_free(image->pages);
    bk_data_unref(image->original);
    g_free(image);
}

void bk_image_write(BkImage *image, size_t offset, BkSpan bytes) {
    g_assert(offset + bytes.size <= image->size || bytes.size == 0);
    for (size_t done = 0; done < bytes.size;) {
        size_t at = offset + done;
        size_t count = MIN(bytes.size - done, PAGE - at % PAGE);
        memcpy(own_page(image, at / PAGE) + at % PAGE, bytes.data + done, count);
        done += count;
    }
}

uint8_t bk_image_byte(const BkImage *image, size_t offset) {
    g_assert(offset < image->size);
    const uint8_t *page = image->pages[offset / PAGE];
    return page ? page[offset % PAGE] : image->old.data[offset];
}

BkData *bk_image_data(const BkImage *image) {
    g_autoptr(GPtrArray) parts = bk_data_array_new();
    for (size_t page = 0; page < image->page_count; page++) {
        size_t size = MIN(PAGE, image->size - page * PAGE);
        g_ptr_array_add(parts, image->pages[page]
                                   ? bk_data_copy((BkSpan){image->pages[page], size})
                                   : bk_data_slice(image->original, page * PAGE, size));
    }
    return bk_data_join((BkData *const *)parts->pdata, parts->len);
}
