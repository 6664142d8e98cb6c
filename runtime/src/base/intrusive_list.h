// A first-come line that anyone may leave at any time. It orders both commits and ticket turns: whoever
// is at the front is the oldest one still unfinished.
#pragma once

#include <cassert>

namespace danbi::runtime {

template <typename Member>
class IntrusiveList;

// Derive from this to stand in a Line. A member must not move while it does.
template <typename Member>
class ListNode {
public:
    bool is_listed() const { return is_listed_; }

private:
    friend Member;
    friend class IntrusiveList<Member>;

    ListNode() = default;

    Member *before_ = nullptr;
    Member *behind_ = nullptr;
    bool is_listed_ = false;
};

template <typename Member>
class IntrusiveList {
public:
    bool empty() const { return front_ == nullptr; }
    Member *front() const { return front_; }
    Member *back() const { return back_; }

    void push_back(Member &member)
    {
        assert(!member.is_listed_);
        member.is_listed_ = true;
        member.before_ = back_;
        member.behind_ = nullptr;
        (back_ ? back_->behind_ : front_) = &member;
        back_ = &member;
    }

    void remove(Member &member)
    {
        assert(member.is_listed_);
        member.is_listed_ = false;
        (member.before_ ? member.before_->behind_ : front_) = member.behind_;
        (member.behind_ ? member.behind_->before_ : back_) = member.before_;
    }

private:
    Member *front_ = nullptr;
    Member *back_ = nullptr;
};

} // namespace danbi::runtime
