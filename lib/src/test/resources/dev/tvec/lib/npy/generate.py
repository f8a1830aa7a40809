"""Writes the .npy and .npz files in this folder: run it here, with NumPy installed (these are from 2.5.4)."""

import numpy as np
from numpy.lib.format import write_array


def save(name, array, version=(1, 0)):
    with open(name + ".npy", "wb") as file:
        write_array(file, array, version=version)


grid = np.arange(24).reshape(2, 3, 4) * 11 - 128
for code in ["i2", "i4", "i8", "f4", "f8"]:
    save(code, grid.astype("<" + code))
    save(code + "-big-fortran", np.asfortranarray(grid.astype(">" + code)))
save("i1", grid.astype("i1"))
save("b1", grid % 3 == 0)
save("version2", grid.astype("<f4"), (2, 0))
save("version3", grid.astype("<f4"), (3, 0))
save("scalar", np.array(2.5))
save("empty", np.zeros((0, 3), "<i4"))
save("special", np.array([np.nan, -0.0, -np.inf, 5e-324]))
save("u1", np.array([0, 255], "u1"))
save("u2", np.array([1, 65535], ">u2"))
save("u4", np.array([1, 4294967295], "<u4"))
save("complex", np.array([1j]))
save("structured", np.zeros(1, [("x", "<f4")]))
save("f2", np.array([1.5, -0.0, 65504, 2**-24, -np.inf, np.nan], ">f2"))
save("u8", np.array([1, 2**63 - 1], "<u8"))
save("u8-large", np.array([1, 2**63], "<u8"))
arrays = {"z": np.asfortranarray(grid.astype("<f4")), "größe": np.array(True), "empty": np.zeros(0, "<i8")}
np.savez("stored.npz", **arrays)
np.savez_compressed("compressed.npz", **arrays)
