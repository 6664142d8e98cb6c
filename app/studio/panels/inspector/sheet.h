// Ties the rows of a Form to the keys of the graph file: each row edits its key through the document, and
// shows that key's problems under itself. The pages of the inspector are written with these calls.
#pragma once

#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/inspector/field_text.h"
#include "app/studio/panels/inspector/form.h"
#include "app/studio/panels/inspector/value_in_run.h"
#include "graphs/model/lookup.h"

#include <QCoreApplication>

namespace danbi::studio {

class DeviceList;

// A key of an element, such as the `peek` of a port.
struct FieldAddress {
    ElementId element = 0;
    std::string key;
};

// Lives for one pass over the form. The actions that it makes outlive it, and hold only the document and ids.
class Sheet {
    Q_DECLARE_TR_FUNCTIONS(Sheet)

public:
    struct Requests {
        std::function<void(const FieldAddress &)> reveal;
        std::function<void(ElementId kernel)> open;
        Action show_controls;
        RunLookup in_run;
        DeviceList *devices = nullptr;
    };

    Sheet(Document &document, Form &form, Requests requests, FieldAddress focus);

    Document &document;
    const graphs::Graph &graph;
    Form &form;
    const Requests requests;

    void about(const graphs::Element &element, const QString &name = {});

    // A function that calls `change(element, arguments...)` as an undo step. Steps with one `key` merge.
    template <class T, class Change>
    auto editor(const T &element, const QString &label, Change change, const std::string &key = {}) const
    {
        const QString merge_key = key.empty() ? QString() : QString::number(element.id) + qt(key);
        return [target = &document, id = element.id, label, change, merge_key](const auto &...arguments) {
            const auto apply = [&](graphs::Graph &edited) {
                if (auto *found = static_cast<T *>(graphs::find_element(edited, id)))
                    change(*found, arguments...);
            };
            target->edit(label, apply, merge_key);
        };
    }

    // A heading's button that appends what `make(owner)` returns to a list, and opens it for naming.
    template <class Owner, class Item, class Make>
    HeadingRow::Button adder(const Owner &owner, std::vector<Item> Owner::*list, const QString &label,
                             const Make &make)
    {
        const auto add = [list, make, reveal = requests.reveal](Owner &edited) {
            Item item = make(edited);
            reveal({item.id, "name"});
            (edited.*list).push_back(std::move(item));
        };
        return {label, editor(owner, label, add)};
    }

    template <class T>
    TextField string_field(const T &element, std::string T::*member, const std::string &key, TextField field)
    {
        field.value = qt(element.*member);
        const auto set = [member](T &edited, const QString &text) { edited.*member = text.toStdString(); };
        field.set = editor(element, tr("Change %1").arg(qt(key)), set, key);
        return field;
    }

    template <class T>
    TextField value_field(const T &element, graphs::Value T::*member, const std::string &key, TextField field,
                          Expect expect = Expect::anything)
    {
        show_value(field, element.*member, expect);
        const auto set = [member, expect](T &edited, const QString &text) {
            edited.*member = parse_field(text, expect);
        };
        field.set = editor(element, tr("Change %1").arg(qt(key)), set, key);
        return field;
    }

    template <class T>
    TextField count_field(const T &element, std::optional<std::int64_t> T::*member, const std::string &key,
                          TextField field)
    {
        field.value = element.*member ? QString::number(*(element.*member)) : QString();
        const auto set = [member](T &edited, const QString &text) {
            const graphs::Value count = parse_field(text, Expect::anything);
            if (count.is_none() || count.is_integer())
                edited.*member = count.is_none() ? std::nullopt : std::optional(count.integer());
        };
        field.set = editor(element, tr("Change %1").arg(qt(key)), set, key);
        return field;
    }

    template <class T>
    void string(const T &element, std::string T::*member, const std::string &key, TextField field)
    {
        text(element, key, string_field(element, member, key, std::move(field)));
    }

    template <class T>
    void value(const T &element, graphs::Value T::*member, const std::string &key, TextField field,
               Expect expect = Expect::anything)
    {
        text(element, key, value_field(element, member, key, std::move(field), expect));
    }

    template <class T>
    void flag(const T &element, bool T::*member, const std::string &key, const QString &label)
    {
        const auto toggle = [member](T &edited) { edited.*member = !(edited.*member); };
        form.check(label, element.*member, editor(element, tr("Change %1").arg(qt(key)), toggle));
        finish_row(element, key);
    }

    template <class T>
    void long_text(const T &element, std::string T::*member, const std::string &key, const QString &label)
    {
        TextField field = string_field(element, member, key, {});
        form.long_text(label, field.value, std::move(field.set));
        finish_row(element, key);
    }

    void text(const graphs::Element &element, const std::string &key, TextField field);

    void name(const graphs::Element &element, const std::string &name);

    // What a kernel with this interface says of itself, a port or a parameter. Nothing if `text` is empty.
    void note(const graphs::Interface &interface, const std::string &text);

    // One entry of a list, as a row that shows its `key`. If the user opens it, its name, `details` and a
    // button to remove it follow. `underneath` describes the rows that follow it in any case.
    void item(const graphs::Element &element, const std::string &name, const std::string &key,
              TextField field, const Action &details, const Action &underneath = {});

    // After any other row that stands for a key.
    void finish_row(const graphs::Element &element, const std::string &key);

    // Shows the problems that match and have not been shown yet.
    void problems(const std::function<bool(const graphs::Problem &)> &matches);

    static void show_value(TextField &field, const graphs::Value &value, Expect expect);

    // Adds a button that picks a file, and sets the field to its path from the graph's folder.
    TextField with_browse(TextField field) const;

    QStringList item_types() const;
    QStringList references() const; // "$name" for each of the graph's parameters

private:
    ElementId subject_of(const graphs::Problem &problem) const;

    FieldAddress focus_;
    std::vector<const graphs::Problem *> unshown_;
};

} // namespace danbi::studio
