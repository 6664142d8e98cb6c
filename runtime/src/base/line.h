// A first-come line that anyone may leave at any time. It orders both commits and ticket turns: whoever
// is at the front is the oldest one still unfinished.
#pragma once

#include <cassert>

namespace danbi::runtime {

template <typename Member>
class Line;

// Derive from this to stand in a Line. A member must not move while it does.
template <typename Member>
class InLine {
public:
    bool in_line() const { return in_line_; }

private:
    friend Member;
    friend class Line<Member>;

    InLine() = default;

    Member *before_ = nullptr;
    Member *behind_ = nullptr;
    bool in_line_ = false;
};

template <typename Member>
class Line {
public:
    bool empty() const { return front_ == nullptr; }
    Member *front() const { return front_; }
    Member *back() const { return back_; }

    void join(Member &member)
    {
        assert(!member.in_line_);
        member.in_line_ = true;
        member.before_ = back_;
        member.behind_ = nullptr;
        (back_ ? back_->behind_ : front_) = &member;
        back_ = &member;
    }

    void leave(Member &member)
    {
        assert(member.in_line_);
        member.in_line_ = false;
        (member.before_ ? member.before_->behind_ : front_) = member.behind_;
        (member.behind_ ? member.behind_->before_ : back_) = member.before_;
    }

private:
    Member *front_ = nullptr;
    Member *back_ = nullptr;
};

} // namespace danbi::runtime
