#include "host/block_form.h"

#include "base/file_location.h"
#include "execution/kernel.h"

#include <danbi/block_form.h>

namespace danbi::runtime {

void take_block_form(KernelDescription &kernel)
{
    const danbi_function &dynamic = *kernel.spec.function;
    if (!dynamic.block_form || dynamic.input_count + dynamic.output_count != 1 || kernel.spec.blocking)
        return;
    const danbi_block_form *form = call_kernel<const danbi_block_form *(const void *)>(
        dynamic.block_form, static_cast<const void *>(kernel.fields.data()));
    if (!form)
        return;

    kernel.block_form = std::make_unique<KernelDescription::BlockForm>(
        KernelDescription::BlockForm{dynamic, dynamic.input_count > 0 ? *dynamic.inputs : *dynamic.outputs});
    auto &[function, port] = *kernel.block_form;
    (function.input_count > 0 ? function.inputs : function.outputs) = &port;
    function.form = DANBI_BLOCK;
    function.init = form->init;
    function.fire = form->fire;
    function.repeat = nullptr;
    // A dynamic kernel's struct has no rates, so they are appended to it.
    const InputRate one_item;
    port.rates = std::exchange(function.kernel_size, function.kernel_size + sizeof one_item);
    std::memcpy(kernel.fields.at_least(function.kernel_size) + port.rates, &one_item, sizeof one_item);
    kernel.spec.function = &function;
    kernel.spec.parallel = true;
}

} // namespace danbi::runtime

extern "C" {

bool danbi_is_plain_file(const char *path)
{
    struct stat status{};
    const bool is_regular = stat(path, &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOENT;
    return is_regular && *path != '\0' && std::string_view(path) != "-" &&
           !danbi::runtime::FileLocation::of(path).is_descriptor;
}

ssize_t danbi_firing_write_at(danbi_firing *firing, int fd, const void *bytes, size_t size, off_t place)
{
    return danbi::runtime::Context::of(firing).kernel.run.files.write_at(fd, bytes, size, place);
}

} // extern "C"
