// A first-in, first-out list that any member may leave at any time. It orders both commits and ticket turns:
// the member at the front is the oldest one that is unfinished.
#pragma once

#include <cassert>

namespace danbi::runtime {

template <typename Member>
class IntrusiveList;

// The members of an IntrusiveList derive from this. A member must not move while it is listed.
template <typename Member>
class ListNode {
public:
    bool is_listed() const { return is_listed_; }

private:
    friend Member;
    friend class IntrusiveList<Member>;

    ListNode() = default;

    Member *previous_ = nullptr;
    Member *next_ = nullptr;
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
        member.previous_ = back_;
        member.next_ = nullptr;
        (back_ ? back_->next_ : front_) = &member;
        back_ = &member;
    }

    void remove(Member &member)
    {
        assert(member.is_listed_);
        member.is_listed_ = false;
        (member.previous_ ? member.previous_->next_ : front_) = member.next_;
        (member.next_ ? member.next_->previous_ : back_) = member.previous_;
    }

private:
    Member *front_ = nullptr;
    Member *back_ = nullptr;
};

} // namespace danbi::runtime
