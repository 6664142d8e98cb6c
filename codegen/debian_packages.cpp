#include "codegen/debian_packages.h"

#include <map>

namespace danbi::codegen {

std::string install_advice(const std::vector<std::string> &libraries)
{
    static const std::map<std::string, std::string> packages{{"SoapySDR", "libsoapysdr-dev"},
                                                             {"alsa", "libasound2-dev"},
                                                             {"flac", "libflac-dev"},
                                                             {"icu-uc", "libicu-dev"},
                                                             {"jansson", "libjansson-dev"},
                                                             {"libcrypto", "libssl-dev"},
                                                             {"libdeflate", "libdeflate-dev"},
                                                             {"libjpeg", "libjpeg-dev"},
                                                             {"libmpg123", "libmpg123-dev"},
                                                             {"libpng", "libpng-dev"},
                                                             {"libpulse", "libpulse-dev"},
                                                             {"libxxhash", "libxxhash-dev"},
                                                             {"libzmq", "libzmq3-dev"},
                                                             {"ogg", "libogg-dev"},
                                                             {"opus", "libopus-dev"},
                                                             {"sndfile", "libsndfile1-dev"},
                                                             {"vorbis", "libvorbis-dev"},
                                                             {"vorbisenc", "libvorbis-dev"},
                                                             {"zlib", "zlib1g-dev"}};
    std::string named;
    for (const std::string &library : libraries)
        if (const auto found = packages.find(library);
            found != packages.end() && named.find(found->second) == std::string::npos)
            named += ' ' + found->second;
    return named.empty() ? "" : "; on Debian, install" + named;
}

} // namespace danbi::codegen
