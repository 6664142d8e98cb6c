// audio.list_inputs: names the devices that can record.
#include "audio_list_inputs.gen.h"

typedef audio_list_inputs_kernel kernel;

#include "sound_list.h"

danbi_status audio_list_inputs_fire(const kernel *k)
{
    return list_sound_devices(k, false);
}
