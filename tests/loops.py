import asyncio
from concurrent.futures import ThreadPoolExecutor


def run_async(coroutine):
    """`asyncio.run`, on a thread of its own: Playwright may hold this one's event loop."""
    with ThreadPoolExecutor(1) as apart:
        return apart.submit(asyncio.run, coroutine).result()
