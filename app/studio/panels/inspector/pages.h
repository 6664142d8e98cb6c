// What the inspector shows for each kind of element.
#pragma once

#include "app/studio/panels/inspector/sheet.h"

namespace danbi::studio {

void describe_graph(Sheet &sheet);
void describe_kernel(Sheet &sheet, const graphs::Kernel &kernel);
void describe_queue(Sheet &sheet, const graphs::Queue &queue);
void describe_ticket(Sheet &sheet, const graphs::Ticket &ticket);
void describe_buffer(Sheet &sheet, const graphs::Buffer &buffer);
void describe_sticky(Sheet &sheet, const graphs::Sticky &sticky);
void describe_graph_input(Sheet &sheet, const graphs::GraphInput &input);
void describe_graph_output(Sheet &sheet, const graphs::GraphOutput &output);

// Sections of those pages.
void describe_graph_parameters(Sheet &sheet);
void describe_kernel_parameters(Sheet &sheet, const graphs::Kernel &kernel,
                                const graphs::Interface &interface);
// Adds the rows under a parameter's field: the mark and the slider of a live one, and what the run says of
// it. `kernel` is null for a parameter of the graph.
void describe_tuning(Sheet &sheet, const graphs::Kernel *kernel, const std::string &name);
void describe_offered_parameters(Sheet &sheet, const graphs::Kernel &kernel,
                                 const graphs::Interface &interface);
void describe_filter(Sheet &sheet, const graphs::Kernel &kernel); // adds nothing for any other kernel
// Lets the field of a library kernel's parameter offer the devices that are there. Returns why they cannot be
// listed, or nothing.
QString offer_devices(const Sheet &sheet, const graphs::Kernel &kernel, const std::string &name,
                      TextField &field);
void describe_kernel_buffers(Sheet &sheet, const graphs::Kernel &kernel, const graphs::Interface &interface);
void describe_kernel_tickets(Sheet &sheet, const graphs::Kernel &kernel, const graphs::Interface &interface);

} // namespace danbi::studio
