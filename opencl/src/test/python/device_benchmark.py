"""The workloads of DeviceBenchmark in JAX, from NumPy arrays to a NumPy array."""

import statistics
import time

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import ndtr


def call(spot, strike, years):
    spread = jnp.sqrt(years) * 0.3
    above = (jnp.log(spot / strike) + years * 0.065) / spread
    return spot * ndtr(above) - strike * jnp.exp(years * -0.02) * ndtr(above - spread)


def monte_carlo(seed):
    draws = jax.random.normal(jax.random.key(seed), (1 << 26,))
    return jnp.maximum(jnp.exp(draws * 0.2) - 1, 0).sum()


def diffused(_, u):
    wide = jnp.pad(u, 1)
    return (wide[2:, 1:-1] + wide[:-2, 1:-1] + wide[1:-1, 2:] + wide[1:-1, :-2]) * 0.25


def milliseconds(function, *arguments):
    compiled = jax.jit(function)
    times = []
    for _ in range(12):
        start = time.perf_counter()
        np.asarray(compiled(*arguments))
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[3:])


spots, strikes, years = np.random.default_rng(1).random((3, 1 << 22), dtype=np.float32) + 0.5
left, right = spots.reshape(2048, 2048), strikes.reshape(2048, 2048)
print("JAX on", jax.devices()[0].device_kind)
for name, function, *arguments in [
    ("black-scholes", call, spots, strikes, years),
    ("monte-carlo", monte_carlo, 4),
    ("heat", lambda u: jax.lax.fori_loop(0, 200, diffused, u), left),
    # By default a GPU may multiply with fewer digits than F32 has.
    ("matmul", lambda a, b: jnp.matmul(a, b, precision="highest"), left, right),
]:
    print(f"{name:14} {milliseconds(function, *arguments):10.2f}")
