/* GLib insists on gettext. bunkai speaks English only, so every message passes through. */
#pragma once

#define LC_MESSAGES LC_ALL
#define bind_textdomain_codeset(domain, codeset) ((char *)(codeset))
#define gettext(text) ((char *)(text))
#define dgettext(domain, text) ((char *)(text))
#define dcgettext(domain, text, category) ((char *)(text))
#define ngettext(one, many, count) ((char *)((count) == 1 ? (one) : (many)))
#define dngettext(domain, one, many, count) ngettext(one, many, count)
#define textdomain(domain) ((char *)"messages")
#define bindtextdomain(domain, folder) ((void)(folder))
