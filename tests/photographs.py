"""Simulated phone photos of a drawing that lies on a table."""

import cv2
import numpy as np

TABLES = {
    "oak": (172, 124, 78),
    "walnut": (84, 56, 40),
    "grey": (135, 135, 140),
    "pale": (208, 200, 186),
    "blue": (60, 90, 150),
}
PENS = ((25, 25, 30), (30, 45, 140), (105, 105, 108))
PAPER = (243, 241, 234)


def photograph(ink, seed=0, size=(4000, 3000), *, table=None, ruled=None, fill=None, tilt=None):
    """JPEG bytes, and the transform from the drawing's pixels to the photo's. What is not given is drawn at random."""
    random = np.random.default_rng(seed)
    chosen = random.choice(list(TABLES)), random.random() < 0.25, random.uniform(0.66, 0.84), random.uniform(10, 35)
    table, ruled, fill, tilt = (b if a is None else a for a, b in zip((table, ruled, fill, tilt), chosen, strict=True))
    margin = round(0.05 * max(ink.shape))
    sheet = np.full((*np.add(ink.shape, 2 * margin), 3), PAPER, np.uint8)
    if ruled:
        sheet[margin :: max(ink.shape) // 32] = (160, 185, 220)
    sheet[np.pad(ink, margin)] = PENS[random.integers(len(PENS))]

    to_photo = _camera(random, sheet.shape, size, fill, tilt)
    photo = _table(random, TABLES[table], size)
    cv2.warpPerspective(sheet, to_photo, size, photo, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT)
    photo = cv2.multiply(photo, cv2.resize(_light(random), size), scale=1 / 255)
    photo = cv2.GaussianBlur(photo, (0, 0), 0.5 + 0.8 * max(size) / 4000)
    grain = random.normal(128, 3, (250, 250, 3)).astype(np.uint8)
    photo = cv2.addWeighted(
        photo, 1, np.tile(grain, (size[1] // 250 + 1, size[0] // 250 + 1, 1))[: size[1], : size[0]], 1, -128
    )
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(photo, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, 90))[1]
    return jpeg.tobytes(), to_photo @ [[1, 0, margin], [0, 1, margin], [0, 0, 1]]


def _camera(random, shape, size, fill, tilt):
    height, width = shape[:2]
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    turn = cv2.Rodrigues(np.radians([-tilt, random.uniform(-12, 12), random.uniform(-14, 14)]))[0]
    in_space = np.c_[corners - (width / 2, height / 2), np.zeros(4)] @ turn.T + (0, 0, 1.3 * max(shape))
    seen = in_space[:, :2] / in_space[:, 2:]
    seen = (seen - (seen.max(0) + seen.min(0)) / 2) * fill * (size / np.ptp(seen, axis=0)).min()
    return cv2.getPerspectiveTransform(corners, np.float32(seen + np.multiply(size, random.uniform(0.46, 0.54, 2))))


def _table(random, colour, size):
    streaks = cv2.resize(random.normal(1, 0.09, (300, 12)), (800, 600), interpolation=cv2.INTER_CUBIC)
    streaks[random.integers(600) :: 170] *= 0.5  # gaps between boards
    return cv2.resize((streaks[..., None] * colour).clip(0, 255).astype(np.uint8), size)


def _light(random):
    """A warm or cool lamp to one side, and the shadow of an arm."""
    y, x = np.mgrid[-1:1:150j, -1:1:200j]
    lamp = 1 - 0.08 * ((x - random.uniform(-1, 1)) ** 2 + (y - random.uniform(-1, 1)) ** 2)
    angle = random.uniform(0, 2 * np.pi)
    beyond = (x * np.cos(angle) + y * np.sin(angle) - random.uniform(0, 0.6)) / random.uniform(0.01, 0.12)
    lamp *= 1 - random.uniform(0, 0.4) * (1 + np.tanh(beyond)) / 2
    warmth = random.uniform(-0.05, 0.15)
    return (
        lamp[..., None]
        * (255 - 40 * abs(warmth))
        * np.array([1 + min(warmth, 0), 1 - abs(warmth) / 2, 1 - max(warmth, 0)])
    ).astype(np.uint8)
