"""Kalyna-128/128, the block cipher of DSTU 7624:2014. A block is the last axis of an array.

It is not constant-time: never give it a real key.
"""

import numpy as np
from numpy.typing import NDArray

Blocks = NDArray[np.uint8]

ROUNDS = 10

# The standard's four substitutions. They were chosen at random, so nothing derives them.
_BOXES = """
    a8435f066b756c5971df879517f0d8096df31dcbc94d2caf79e097fd6f4b4539
    3edda34fb4b69a0e1fbf15e149d293c692729e61d163faeef419d5ad58a4bba1
    dcf2833742e47a329cccab4a8f6e04272ee7e25a9616232bc265660fbca94741
    3448fcb76a88a55386f95bdb387bc31e2233242836c7b23b8e77baf5149f0855
    9b4cfe605cda1846cd7d21b03f1b89ffeb84693a9dd7d3706740b5de5d3091b1
    781101e5006898a0c502a6742d0ba276b3becebdaee98a311cecf19994aaf626
    2fefe88c3503d47ffb05c15e90203d82f7ea0a0d7ef8501ac40757b83c62e3c8
    ac526410d0d9130c122951b9cfd6738d8154c0ed4e44a72a8525e6ca7c8b5680

    cebbeb92eacb13c1e93ad6b2d29017f8421556b4651c8843c55c36baf557678d
    31f664589ef422aa750f02b1df6d734d7c262ef7085d443e9f14c8ae5410d8bc
    1a6b69f3bd33abfad19b684e169591ee4c638e5bcc3c19a181497bd96f3760ca
    e72b48fd9645fc41120d79e5898ce32030dcb76c4ab53f97d4622d06a4a5835f
    2adac9007ea255bf11d59ccf0e0a3d517d931bfec44709860b8f9d6a07b9b098
    1832714bef3b70a0e440ffc3a9e678f98b46801e38e1b8a8e00c23761d252405
    f16e94289a84e8a34f77d385e252f282507a2f7453b361af3935decd1f99acad
    722cddd087be5ea6ec04c60334fbdb59b6c201f05aeda766217f8a27c7c029d7

    93d99ab5982245fcba6adf029fdc51594a172bc294f4bba362e471d4cd7016e1
    493cc0d85c9bad8553a17ac82de0d172a62cc4e37678b7b4093b0e414cdeb290
    25a5d7031100c32e92ef4e129d7dcb3510d54f9e4da955c6d07b1897d336e648
    56818f77cc9cb9e2acb82f15a47cda381e0b05d6146e6c7e66fdb1e560af5e33
    87c9f05d6d3f888dc7f71de9eced802927cf99a8500f3724283095d23e5b4083
    b369571f071c8abc20ebce8eabee31a273f9ca3a1afb0dc1fefaf26fbd96dd43
    52b608f3aebe19893226b0ea4b6484826bf579bf015f75631b233d682a65e891
    f6ff1358f1470a7fc5a7e7615a0646444204a0db398654aa8c34218bf80c7467

    688dca4d734b4e2ad45226b3541e191f2203463d2d4a5383138ab7d52579f5bd
    582f0d02ed519e11f23e555ed1163c66705df34540cce8945608ce1a3ad2e1df
    b5386e0ee5f4f986e94fd68523cf32993114aeeec848d330a19241b118c42c71
    724415fd37be5faa9b88d8ab899cfa60eabc620c24a6a8ec6720db7c28ddac5b
    347e10f17b8f63a0059a437721bf2709c39fb6d729c2ebc0a48b8c1dfbffc1b2
    972ef865f67507044933e4d9b9d042c76c90008e6f5001c5da473fcd69a2e27a
    a7c6930f0a06e62b96a31caf6a128439e7b082f7fe9d875c8135deb4a5fc80ef
    cbbb6b76ba5a7d780b95e3ad74983b36646ddcf059a94c177f91b8c9571be061
"""
BOXES = np.frombuffer(bytes.fromhex(_BOXES), np.uint8).reshape(4, 256)
"""Byte i of a block goes through box i mod 4."""

_SHIFTED = [0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7]
_CIRCULANT = (1, 1, 5, 1, 8, 6, 7, 4)


def _times(x: int, factor: int) -> int:
    product = 0
    for bit in range(3, -1, -1):
        product = product << 1 ^ 0x11D * (product >> 7) ^ x * (factor >> bit & 1)
    return product


_PRODUCTS = np.array([[_times(x, factor) for x in range(256)] for factor in _CIRCULANT], np.uint8)


def _columns(blocks: Blocks) -> NDArray[np.uint64]:
    return np.ascontiguousarray(blocks).view("<u8")


def add(a: Blocks, b: Blocks) -> Blocks:
    """Each of the two columns modulo 2^64."""
    return (_columns(a) + _columns(b)).view(np.uint8)


def subtract(a: Blocks, b: Blocks) -> Blocks:
    return (_columns(a) - _columns(b)).view(np.uint8)


def scramble(blocks: Blocks) -> Blocks:
    """A round without its key: SubBytes, ShiftRows and MixColumns."""
    columns = BOXES[np.arange(16) % 4, blocks][..., _SHIFTED].reshape(-1, 8)
    terms = [products[np.roll(columns, -by, axis=1)] for by, products in enumerate(_PRODUCTS)]
    mixed: Blocks = np.bitwise_xor.reduce(terms)
    return mixed.reshape(blocks.shape)


def odd_key(even: Blocks) -> Blocks:
    """The round key that follows one with an even index."""
    return np.roll(even, -7)


def round_keys(key: bytes) -> Blocks:
    master = np.frombuffer(key, np.uint8)

    def two_rounds(block: Blocks, own: Blocks) -> Blocks:
        return add(scramble(scramble(add(block, own)) ^ own), own)

    derived = scramble(two_rounds(np.array([5] + [0] * 15, np.uint8), master))
    keys = []
    for half in range(ROUNDS // 2 + 1):
        constant = np.array([1 << half, 0] * 8, np.uint8)
        even = two_rounds(np.roll(master, 8 * half), add(derived, constant))
        keys += [even, odd_key(even)]
    return np.array(keys[: ROUNDS + 1])


def encrypt(keys: Blocks, blocks: Blocks) -> Blocks:
    state = add(blocks, keys[0])
    for key in keys[1:ROUNDS]:
        state = scramble(state) ^ key
    return add(scramble(state), keys[ROUNDS])
