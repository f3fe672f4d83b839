"""The tests here are for Windows alone. Their files are not named `test_*`, so that `./dev test` leaves them out."""

from tests.hosts.conftest import home

__all__ = ["home"]
