// Finds the radios that SoapySDR has drivers for.
#pragma once

#include <SoapySDR/Device.h>
#include <SoapySDR/Logger.h>

#include <stdlib.h>
#include <string.h>

// Drivers would otherwise tell of each step that they take.
static inline void quieten_drivers(void)
{
    if (!getenv("SOAPY_SDR_LOG_LEVEL"))
        SoapySDR_setLogLevel(SOAPY_SDR_WARNING);
}

// One driver offers every sound card as a radio, which must not be taken for the first one.
static inline bool is_sound_card(const SoapySDRKwargs *found)
{
    const char *driver = SoapySDRKwargs_get(found, "driver");
    return driver && strcmp(driver, "audio") == 0;
}
