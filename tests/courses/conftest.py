import pytest

from tests.courses.classroom import Classroom


@pytest.fixture(scope="session")
def teacher(server):
    """An instructor's clients for pages and for the API."""
    pages = server.instructor()
    return pages, server.api_of(pages)


@pytest.fixture
def course(server, teacher):
    return Classroom(server, *teacher)
