// radio.list: names each radio by the fewest arguments that find it again.
#include "radio_list.gen.h"

typedef radio_list_kernel kernel;

#include "../common/listing.h"
#include "soapy.h"

static void list_radio(const kernel *k, const SoapySDRKwargs *found)
{
    const char *serial = SoapySDRKwargs_get(found, "serial");
    // A radio on another machine also needs its address.
    const bool is_named_by_serial = serial && serial[0] && !SoapySDRKwargs_get(found, "remote");
    SoapySDRKwargs kept = {0};
    for (size_t i = 0; i < found->size; ++i) {
        const char *key = found->keys[i];
        if (is_named_by_serial ? strcmp(key, "driver") == 0 || strcmp(key, "serial") == 0
                               : strcmp(key, "label") != 0 && !strchr(found->vals[i], ','))
            SoapySDRKwargs_set(&kept, key, found->vals[i]);
    }
    char *value = SoapySDRKwargs_toString(&kept);
    if (value)
        push_device(k, value, SoapySDRKwargs_get(found, "label"));
    SoapySDR_free(value);
    SoapySDRKwargs_clear(&kept);
}

danbi_status radio_list_fire(const kernel *k)
{
    quieten_drivers();
    size_t count = 0;
    SoapySDRKwargs *found = SoapySDRDevice_enumerate(NULL, &count);
    for (size_t i = 0; i < count; ++i)
        list_radio(k, &found[i]);
    SoapySDRKwargsList_clear(found, count);
    return DANBI_DONE;
}
