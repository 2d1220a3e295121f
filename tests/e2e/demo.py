"""What samples/demo leaks.

The runtime chooses when to collect. If it does so while the leaked list is being built, the first
nodes are older than the rest, and a finding may hold only the rest. So a test either waits for a
collection that keeps the whole list, with WHOLE_LIST, or asks young_part() what to expect.
"""

from dataclasses import dataclass

import harness

OWNER = "GenAwareDemo.LongTermObject"
HOLDER = f"{OWNER}.leak"


@dataclass(frozen=True)
class Part:
    objects: int
    bytes: int

    @property
    def size(self):
        """As a report writes it."""
        if self.bytes < 999_500:
            return f"{self.bytes / 1e3:.0f} KB"
        return f"{self.bytes / 1e6:.2f} MB"

    @property
    def headline(self):
        return f"1. {HOLDER} holds {self.size} in {self.objects:,} objects"


LIST = Part(objects=2_001, bytes=1_056_032)
WHOLE_LIST = f"--kept={LIST.bytes - 1}"


def measure(dump, oldest):
    """What the field leads to, through generations up to `oldest`."""
    query = f"""
        WITH RECURSIVE list(id) AS (
            SELECT dst_id FROM cross_gen_refs WHERE src_type = '{OWNER}'
            UNION SELECT dst_id FROM list JOIN refs ON src_id = list.id
            JOIN objects o ON o.id = dst_id WHERE o.gen_before <= {oldest})
        SELECT count(*), sum(size) FROM objects JOIN list USING (id)"""
    return Part(*harness.query(dump, query)[0])


def young_part(dump):
    """What the captured collection promoted of the list, all of which must be in the dump."""
    assert measure(dump, oldest=2) == LIST
    ((gen,),) = harness.query(dump, "SELECT gen FROM capture")
    return measure(dump, oldest=min(gen, 1))
