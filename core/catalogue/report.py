"""What loading dropped or converted, in sentences."""

from typing import SupportsInt


class Report(list[str]):
    def add(self, number: SupportsInt, noun: str, sentence: str) -> None:
        """Add a sentence such as "Dropped {} with no id.", with "3 rows" in its gap, unless the number is 0."""
        if number:
            self.append(sentence.replace("{}", f"{int(number):,} {noun}{'' if number == 1 else 's'}", 1))
