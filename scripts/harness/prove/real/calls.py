"""Makes a case's calls in the real build."""

from collections.abc import Sequence

from harness.prove.claims.case import Argument, Buffer, Case, Example, Read
from harness.prove.real.build import RealBuild
from harness.prove.real.driver import Orders

_PAGE_BITS = 12
_PAGE = 1 << _PAGE_BITS


def run_calls(
    build: RealBuild, case: Case, examples: Sequence[Example], reads: Sequence[Read]
) -> list[list[int]]:
    """For each value of the case's unknowns, what the build leaves in those places."""
    driver, orders = build.driver(), Orders()
    if build.init:
        orders.call(driver.address(build.init))
    for example in examples:
        memory = _Memory(driver.address("@flipdrop_arena"), example, orders)
        for call in case.calls:
            arguments = [*map(memory.value, call.arguments)]
            result = memory.value(call.result) if call.result else 0
            orders.call(driver.address(call.function), arguments, result)
        for buffer, place, _ in reads:
            orders.read(memory.value(buffer) + place * buffer.width // 8, buffer.width // 8)
    numbers = (int.from_bytes(record.data, "little") for record in driver.run(orders))
    return [[next(numbers) for _ in reads] for _ in examples]


class _Memory:
    """Lays out one example's buffers, each when it is first used."""

    def __init__(self, start: int, example: Example, orders: Orders) -> None:
        self._free, self._example, self._orders = start, example, orders
        self._addresses: dict[Buffer, int] = {}

    def value(self, argument: Argument) -> int:
        if not isinstance(argument, Buffer):
            return self._example.number(argument)
        if argument not in self._addresses:
            region, size = argument.address.region, argument.width // 8
            address = self._free
            if "address" in vars(region):  # the code has looked at how the buffer is aligned
                address += self._example.number(region.address[:_PAGE_BITS], _PAGE_BITS)
            self._free += (region.size // _PAGE + 2) * _PAGE
            numbers = self._example.numbers(argument.content, argument.width)
            content = b"".join(number.to_bytes(size, "little") for number in numbers)
            self._orders.write(address, content.ljust(region.size, b"\xa5"))
            self._addresses[argument] = address
        return self._addresses[argument]
