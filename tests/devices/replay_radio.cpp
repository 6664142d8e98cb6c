// A SoapySDR driver, "replay", whose radio plays a file of cf32 in a loop and in real time, and records what
// it is to transmit. It is plugged in while the variable REPLAY_RADIO holds its settings, as SoapySDR's
// arguments:
//
//     file=PATH       what it receives, or where what it transmits goes
//     after=N, then=  what happens after N samples: "unplug", "silence", or "overflow", which skips 1000
//     samples stamps=1        its samples have time stamps busy=1          it cannot be opened
//
// It prints each thing that it is told to standard error, after "replay: ".
#include <SoapySDR/Device.hpp>
#include <SoapySDR/Formats.h>
#include <SoapySDR/Registry.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdio>
#include <fstream>
#include <thread>
#include <utility>

namespace {

using Sample = std::complex<float>;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

void tell(const std::string &what, double value)
{
    std::fprintf(stderr, "replay: %s %.10g\n", what.c_str(), value);
}

class ReplayRadio : public SoapySDR::Device {
public:
    explicit ReplayRadio(SoapySDR::Kwargs settings) : settings_(std::move(settings))
    {
        if (settings_.contains("busy"))
            throw std::runtime_error("the device is busy");
        if (settings_.contains("after"))
            mishap_at_ = std::stoull(settings_["after"]);
    }

    size_t getNumChannels(int) const override { return 1; }
    bool hasGainMode(int direction, size_t) const override { return direction == SOAPY_SDR_RX; }
    void setGainMode(int, size_t, bool is_automatic) override { tell("agc", is_automatic); }
    void setGain(int, size_t, double gain) override { tell("gain", gain); }
    SoapySDR::Range getGainRange(int, size_t) const override { return {0, 50}; }
    void setFrequency(int direction, size_t, double hertz, const SoapySDR::Kwargs &) override
    {
        tell("frequency", hertz);
        if (direction == SOAPY_SDR_TX)
            tell("sent", static_cast<double>(position_));
    }
    SoapySDR::RangeList getFrequencyRange(int, size_t) const override { return {{24e6, 1700e6}}; }
    void setSampleRate(int, size_t, double rate) override { rate_ = std::round(rate / 1000) * 1000; }
    SoapySDR::RangeList getSampleRateRange(int, size_t) const override { return {{1e3, 20e6}}; }
    double getSampleRate(int, size_t) const override { return rate_; }
    std::vector<std::string> getStreamFormats(int, size_t) const override { return {SOAPY_SDR_CF32}; }
    size_t getStreamMTU(SoapySDR::Stream *) const override { return transfer(); }

    SoapySDR::ArgInfoList getStreamArgsInfo(int, size_t) const override
    {
        SoapySDR::ArgInfoList known(1);
        known[0].key = "bufflen";
        return known;
    }

    SoapySDR::Stream *setupStream(int direction, const std::string &, const std::vector<size_t> &,
                                  const SoapySDR::Kwargs &arguments) override
    {
        if (arguments.contains("bufflen"))
            tell("bufflen", std::stod(arguments.at("bufflen")));
        if (direction == SOAPY_SDR_TX) {
            sent_.open(settings_["file"], std::ios::binary);
        } else {
            std::ifstream file(settings_["file"], std::ios::binary | std::ios::ate);
            if (file.tellg() < std::streamoff{sizeof(Sample)})
                throw std::runtime_error("there is no file to replay");
            samples_.resize(file.tellg() / sizeof(Sample));
            file.seekg(0).read(reinterpret_cast<char *>(samples_.data()), samples_.size() * sizeof(Sample));
        }
        return reinterpret_cast<SoapySDR::Stream *>(this);
    }

    int activateStream(SoapySDR::Stream *, int, long long, size_t) override
    {
        began_ = Clock::now();
        tell("streaming", rate_);
        return 0;
    }

    int deactivateStream(SoapySDR::Stream *, int, long long) override { return 0; }

    int readStream(SoapySDR::Stream *, void *const *buffers, size_t count, int &flags, long long &stamp,
                   long timeout) override
    {
        if (position_ == mishap_at_)
            return meet_mishap(timeout);
        // A test that has planned a mishap counts samples, so a busy machine must cause no other.
        const double late = due() - static_cast<double>(position_);
        if (late > held_seconds * rate_ && !settings_.contains("after")) {
            position_ += static_cast<std::uint64_t>(late);
            tell("overflow", std::floor(late));
            return SOAPY_SDR_OVERFLOW;
        }
        // Samples come in whole transfers, as they do over USB.
        const std::uint64_t end = std::min((position_ / transfer() + 1) * transfer(), mishap_at_);
        if (!sleep_until(static_cast<double>(end), timeout))
            return SOAPY_SDR_TIMEOUT;
        count = std::min({count, end - position_, samples_.size() - position_ % samples_.size()});
        std::copy_n(&samples_[position_ % samples_.size()], count, static_cast<Sample *>(buffers[0]));
        flags = settings_.contains("stamps") ? SOAPY_SDR_HAS_TIME : 0;
        stamp = std::llround(static_cast<double>(position_) * 1e9 / rate_);
        position_ += count;
        return static_cast<int>(count);
    }

    int writeStream(SoapySDR::Stream *, const void *const *buffers, size_t count, int &flags, long long,
                    long timeout) override
    {
        if (position_ == mishap_at_)
            return meet_mishap(timeout);
        if (due() > static_cast<double>(position_))
            began_ = Clock::now() - duration_of(static_cast<double>(position_));
        if (!sleep_until(static_cast<double>(position_) - held_seconds * rate_, timeout))
            return SOAPY_SDR_TIMEOUT;
        count = std::min(count, mishap_at_ - position_);
        sent_.write(static_cast<const char *>(buffers[0]), count * sizeof(Sample)).flush();
        position_ += count;
        if (flags & SOAPY_SDR_END_BURST)
            tell("burst", static_cast<double>(position_));
        return static_cast<int>(count);
    }

    int readStreamStatus(SoapySDR::Stream *, size_t &, int &, long long &, long) override
    {
        if (position_ == 0 || due() <= static_cast<double>(position_) || reported_at_ == position_)
            return SOAPY_SDR_TIMEOUT;
        reported_at_ = position_;
        return SOAPY_SDR_UNDERFLOW;
    }

private:
    static constexpr double held_seconds = 0.25; // The radio buffers this much.
    static constexpr std::uint64_t never = UINT64_MAX;

    std::uint64_t transfer() const { return static_cast<std::uint64_t>(rate_ / 100); }
    double due() const { return Seconds(Clock::now() - began_).count() * rate_; }

    Clock::duration duration_of(double samples) const
    {
        return std::chrono::duration_cast<Clock::duration>(Seconds(samples / rate_));
    }

    bool sleep_until(double position, long timeout) const
    {
        const auto time = began_ + duration_of(position),
                   limit = Clock::now() + std::chrono::microseconds(timeout);
        if (time > Clock::now())
            std::this_thread::sleep_until(std::min(time, limit));
        return time <= limit;
    }

    int meet_mishap(long timeout)
    {
        if (!std::exchange(has_met_mishap_, true))
            tell("mishap", static_cast<double>(position_));
        if (settings_["then"] == "unplug")
            return SOAPY_SDR_STREAM_ERROR;
        if (settings_["then"] == "overflow") {
            position_ += 1000;
            mishap_at_ = never;
            return SOAPY_SDR_OVERFLOW;
        }
        std::this_thread::sleep_for(std::chrono::microseconds(timeout));
        return SOAPY_SDR_TIMEOUT;
    }

    SoapySDR::Kwargs settings_;
    std::vector<Sample> samples_;
    std::ofstream sent_;
    double rate_ = 1e6;
    bool has_met_mishap_ = false;
    Clock::time_point began_;
    std::uint64_t position_ = 0, mishap_at_ = never, reported_at_ = 0;
};

SoapySDR::KwargsList find_radio(const SoapySDR::Kwargs &)
{
    if (!std::getenv("REPLAY_RADIO"))
        return {};
    return {{{"driver", "replay"}, {"serial", "7"}, {"label", "A radio that replays a file"}}};
}

SoapySDR::Device *make_radio(const SoapySDR::Kwargs &)
{
    const char *settings = std::getenv("REPLAY_RADIO");
    if (!settings)
        throw std::runtime_error("no radio is plugged in");
    return new ReplayRadio(SoapySDR::KwargsFromString(settings));
}

const SoapySDR::Registry registration("replay", find_radio, make_radio, SOAPY_SDR_ABI_VERSION);

} // namespace
