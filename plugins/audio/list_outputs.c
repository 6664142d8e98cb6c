// audio.list_outputs: names the devices that can play.
#include "audio_list_outputs.gen.h"

typedef audio_list_outputs_kernel kernel;

#include "sound_list.h"

danbi_status audio_list_outputs_fire(const kernel *k)
{
    return list_sound_devices(k, true);
}
