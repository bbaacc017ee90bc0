/* `gfx draw`. */
#include "gfx/outputs.h"
#include "gfx/pose.h"
#include "gfx/source.h"
#include "project/inputs.h"

bool bk_gfx_draw(const BkProjectOptions *project, const char *node, bool whole, BkPose pose,
                 const char *output, BkDiag *diag) {
    g_autoptr(BkSource) source = bk_source_of_node(project, node, whole, diag);
    g_autoptr(BkPicture) posed =
        source ? bk_pose_picture(source->picture, source->cell, pose, (BkPoint){1, 1}, diag) : NULL;
    return posed && bk_gfx_save(output, posed, bk_inputs_paths(source->inputs), diag);
}
