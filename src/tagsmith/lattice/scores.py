"""Stand-ins for infinity, which kernels are compiled never to meet."""

IMPOSSIBLE = -1e30
"""The score of a step or state that no path may take."""

LEAST_POSSIBLE = -1e20
"""Any sum that holds an impossible score is below this, and any other far above."""

UNLIMITED = 1e9
"""A slack or reach that prunes nothing but the impossible."""
