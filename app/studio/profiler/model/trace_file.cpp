// One event a line: the threads' names, a slice per call, and a counter per queue and sample.
#include "app/studio/profiler/model/trace_file.h"

#include "app/studio/profiler/model/profile.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QSaveFile>

#include <fmt/format.h>

namespace danbi::studio {
namespace {

std::string json_string(const std::string &text)
{
    const QByteArray list =
        QJsonDocument(QJsonArray{QString::fromStdString(text)}).toJson(QJsonDocument::Compact);
    return list.sliced(1, list.size() - 2).toStdString();
}

class EventWriter {
public:
    explicit EventWriter(QIODevice &file) : file_(file) {}

    template <class... Values>
    void event(fmt::format_string<Values...> format, Values &&...values)
    {
        constexpr std::size_t piece = 1 << 20;
        text_.append(std::exchange(separator_, ",\n"));
        fmt::format_to(fmt::appender(text_), format, std::forward<Values>(values)...);
        if (text_.size() >= piece)
            flush();
    }

    void flush()
    {
        file_.write(text_.data(), qint64(text_.size()));
        text_.clear();
    }

private:
    QIODevice &file_;
    fmt::memory_buffer text_;
    std::string_view separator_ = "\n";
};

} // namespace

TraceFile::TraceFile(const Profile &profile)
    : calls_(profile.shared_calls()),
      threads_(profile.threads()),
      samples_(profile.history().samples()),
      span_(profile.span().value_or(Span{0, profile.length()}))
{}

QString TraceFile::save(const QString &path) const
{
    QSaveFile file(path);
    const auto failure = [&] { return Profile::tr("Cannot write %1: %2").arg(path, file.errorString()); };
    if (!file.open(QIODevice::WriteOnly))
        return failure();
    file.write(R"({"displayTimeUnit":"ns","traceEvents":[)");
    EventWriter writer(file);

    std::vector<std::string> kernels, queues;
    if (!samples_.empty()) {
        for (const launch::KernelStats &kernel : samples_.back().kernels)
            kernels.push_back(json_string(kernel.name));
        for (const launch::QueueStats &queue : samples_.back().queues)
            queues.push_back(json_string(queue.name()));
    }
    for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
        writer.event(R"({{"ph":"M","name":"thread_name","pid":1,"tid":{},"args":{{"name":{}}}}})", thread + 1,
                     json_string(threads_[thread]));
        calls_->visit(thread, span_, [&](const launch::Call &call) {
            const std::string_view other = call.kernel == launch::Call::stall ? R"("stall")" : R"("?")";
            writer.event(R"({{"ph":"X","name":{},"pid":1,"tid":{},"ts":{}.{:03},"dur":{}.{:03}}})",
                         call.kernel < kernels.size() ? kernels[call.kernel] : other, thread + 1,
                         call.start / 1000, call.start % 1000, call.duration / 1000, call.duration % 1000);
        });
    }
    double since = 0;
    for (const launch::RunStats &sample : samples_) {
        if (sample.seconds >= in_seconds(span_.from) && since <= in_seconds(span_.to))
            for (std::size_t i = 0; i < queues.size(); ++i)
                writer.event(R"({{"ph":"C","name":{},"pid":1,"ts":{:.3f},"args":{{"items":{}}}}})", queues[i],
                             sample.seconds * 1e6, sample.queues[i].left);
        since = sample.seconds;
    }
    writer.flush();
    file.write(
        fmt::format("\n],\"otherData\":{{\"dropped_calls\":{}}}}}\n", calls_->missed() + calls_->summarised())
            .c_str());
    return file.commit() ? QString() : failure();
}

} // namespace danbi::studio
