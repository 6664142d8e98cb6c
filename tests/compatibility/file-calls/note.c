// Writes one file, and opens another that it turns out not to need.
#include "note.gen.h"

#include <unistd.h>

danbi_status note_fire(const note_kernel *k)
{
    const int note = danbi_open_output(k, k->params.output_path);
    const int spare = danbi_open_output(k, k->params.spare_path);
    if (note < 0 || spare < 0 || danbi_claim_input(k, "found.txt") != DANBI_OK)
        return DANBI_FAILED;
    const bool is_written = write(note, "new", 3) == 3;
    close(note);
    close(spare);
    danbi_discard_output(k, k->params.spare_path);
    return is_written ? DANBI_DONE : danbi_fail(k, "cannot write the note");
}
