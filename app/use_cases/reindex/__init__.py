"""The re-index loop: try a draft, plan, build beside the active version, compare, switch."""
