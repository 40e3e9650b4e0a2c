"""The scripts that tests play, through the command line or through the rules alone."""


class ScriptPlayer:
    """A subclass gives `_perform(line)`, `refused(line)` and `_look_up(words)`."""

    def play(self, script):
        """Runs a script, in which a line is one of these.

        injure Bo 2 lethal    a command that must succeed
        ! recover Bo          a command that must be refused, and record nothing
        = Bo 0/2/0 dying      the bashing/lethal/aggravated, and all Conditions (or "dead")
        = clock 1d            the clock
        = next Bo 2d          when the next healing roll is due (or "none")
        = willpower Bo 3      the Willpower; `= penalty Bo -1` is the wound penalty
        = pool 4              the pool of the last command's last roll
        """
        for line in filter(None, map(str.strip, script.splitlines())):
            if line.startswith("!"):
                self.refused(line[1:])
            elif line.startswith("="):
                found, expected = self._look_up(line[1:].split())
                assert found == expected, f"{line}, but found {found}"
            else:
                self._perform(line)
        return self
