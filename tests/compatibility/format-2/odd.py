def fire(k):
    items = k.inputs["in"].reserve_pop_available(16)
    if items is None or (room := k.outputs["out"].reserve_push(len(items))) is None:
        return k.DONE
    room[:] = items + 1
    k.outputs["out"].commit_push()
    k.inputs["in"].commit_pop()
    return k.OK
