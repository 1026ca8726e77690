"""The package's verbs. Each takes an uploaded `file`, which is a drawing or, except for `segment`, a scene file."""

from functools import cached_property, partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from sketchyscene.apps import animate as animation
from sketchyscene.apps import caption as captions
from sketchyscene.apps import colorize as colours
from sketchyscene.apps import edit as edits
from sketchyscene.apps.painting.colours import Palette
from sketchyscene.apps.painting.sprites import Background, shrunk
from sketchyscene.apps.painting.styles import Style
from sketchyscene.apps.shapes.boxes import with_pixels
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.apps.upright import upright
from sketchyscene.core.drawing import Bitmap
from sketchyscene.core.errors import LimitError
from sketchyscene.core.scene import Scene
from sketchyscene.formats.database import NotFoundError
from sketchyscene.formats.html import data_url
from sketchyscene.formats.pictures import write_picture
from sketchyscene.formats.read import read_sketches
from sketchyscene.formats.result import to_json
from sketchyscene.formats.scene import FORMAT, PageRecord, scene_from_json
from sketchyscene.rendering.place import place
from sketchyscene.rendering.render import render
from sketchyscene.retrieval.results import thumbnail
from sketchyscene.retrieval.search import MAX_WORDS_LENGTH
from sketchyscene.studio import exports
from sketchyscene.studio.booklet import MAX_DRAWINGS, write_booklet
from sketchyscene.studio.changes import MAX_INSTRUCTIONS, MAX_SEED
from sketchyscene.studio.limits import MAX_JSON_PARTS, TOO_MANY_PARTS, checked, json_parts
from sketchyscene.studio.routes.common import QUICK, SLOW, File, TheStudio, document_of, download
from sketchyscene.studio.services import Studio

router = APIRouter(prefix="/api", tags=["Drawings"])

EDITING_SIDE = 2000
"""A larger drawing is scaled down to this for the editor."""
_MOST_HITS = 100
_OPENING_BYTES = 64
_MULTIPART = Form(media_type="multipart/form-data")


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid")  # or a misspelt field would quietly change the result


class Upload(Fields):
    file: UploadFile = Field(description="A picture, PDF, SVG or stroke file.")
    page: int | None = Field(default=None, ge=1, description="Which page or row, of a file that has several.")

    @cached_property
    def data(self) -> bytes:
        return self.file.file.read()


class Drawing(Upload):
    file: UploadFile = Field(description="A picture, PDF, SVG, stroke file or scene file.")

    def read(self, studio: Studio) -> Scene:
        if not _is_scene(self.data):
            return to_scene(studio.segmenter.segment(self.data, page=self.page))
        if json_parts(self.data) > MAX_JSON_PARTS:
            raise LimitError(TOO_MANY_PARTS)
        return checked(scene_from_json(self.data))


def _is_scene(data: bytes) -> bool:
    return b"{" in data[:_OPENING_BYTES] and f'"{FORMAT}"'.encode() in data


class Seeded(Fields):
    seed: int = Field(default=0, ge=0, le=MAX_SEED)


class Instructed(Seeded, Drawing):
    instructions: str = Field(default="", max_length=MAX_INSTRUCTIONS)


class Look(Seeded):
    palette: Palette = "bright"
    style: Style = "soft"


class SegmentForm(Upload):
    categories: str | None = Field(default=None, description='The only names to use, between commas, or "paper".')
    instances: bool = Field(default=False, description="Also give the instance map, from which masks are made.")


class Guess(BaseModel):
    category: str
    score: float


class FoundObject(Guess):
    id: int
    unsure: bool
    box: tuple[int, int, int, int] = Field(description="Half-open: x0, y0, x1, y1.")
    area: int
    alternatives: list[Guess]
    strokes: list[int] | None = Field(default=None, description="Only for a stroke file.")


class Segmented(BaseModel):
    version: int
    width: int
    height: int
    objects: list[FoundObject]
    page: PageRecord | None = Field(default=None, description="Only if the sheet is not flat and upright.")
    instances: str | None = Field(default=None, description="If asked for: `NAME.instances.png` as a data URL.")


@router.post("/segment", dependencies=QUICK, response_model=Segmented)
def segment(form: Annotated[SegmentForm, _MULTIPART], studio: TheStudio) -> JSONResponse:
    """Find and name every object. The reply is the `NAME.json` that the `segment` command writes."""
    found = studio.segmenter.segment(form.data, page=form.page, categories=form.categories)
    reply = to_json(found)
    if form.instances:
        png = exports.written("instances.png", lambda path: write_picture(path, found.instances))
        reply["instances"] = data_url(png, "image/png")
    return JSONResponse(reply)


@router.post("/to-scene", dependencies=QUICK)
def to_editable_scene(form: Annotated[Drawing, _MULTIPART], studio: TheStudio, response: Response) -> dict[str, Any]:
    """A scene file of the flat, upright sheet, at most 2,000 pixels a side. The `Pages` header counts the file's."""
    response.headers["Pages"] = str(1 if _is_scene(form.data) else len(read_sketches(form.data)))
    whole = upright(form.read(studio))
    scene = shrunk(whole, EDITING_SIDE)
    if scene is not whole:
        placed = ((item, place(item)) for item in scene if isinstance(item.drawing, Bitmap))
        scene = scene.updated(*(with_pixels(item, pixels) for item, pixels in placed if pixels.ink.any()))
    return document_of(checked(scene))


class CaptionForm(Drawing):
    alt: bool = Field(default=False, description="One short line, for alt text.")


class Caption(BaseModel):
    caption: str


@router.post("/caption", dependencies=QUICK)
def caption(form: Annotated[CaptionForm, _MULTIPART], studio: TheStudio) -> Caption:
    """Say in words what the drawing shows."""
    return Caption(caption=captions.caption(form.read(studio), alt=form.alt))


class EditForm(Instructed):
    format: exports.Export = "lines.png"


@router.post("/edit", dependencies=QUICK, response_class=File)
def edit(form: Annotated[EditForm, _MULTIPART], studio: TheStudio) -> File:
    """Follow instructions such as "replace the chicken with a duck"."""
    scene = edits.edit(form.read(studio), form.instructions, library=studio.library, seed=form.seed)
    return download(form.format, lambda path: exports.export(scene, form.format, path))


class ColorizeForm(Look, Instructed):
    background: Background = "auto"
    format: Literal["png", "jpg", "webp", "pdf"] = "png"


@router.post("/colorize", dependencies=QUICK, response_class=File)
def colorize(form: Annotated[ColorizeForm, _MULTIPART], studio: TheStudio) -> File:
    """Paint under the lines. Instructions are such as "the bus is orange with grey windows"."""
    options = form.model_dump(include={"palette", "style", "background", "seed"})
    picture = colours.colorize(form.read(studio), form.instructions, **options)
    return download(f"coloured.{form.format}", lambda path: write_picture(path, picture))


class AnimateForm(Look, Instructed):
    frames: int = 48
    fps: float = 12.5
    size: int = Field(default=1000, description="A larger page is scaled down to this longer side.")
    colour: bool = True
    format: Literal["gif", "webp", "apng", "mp4"] = "gif"


@router.post("/animate", dependencies=SLOW, response_class=File)
def animate(form: Annotated[AnimateForm, _MULTIPART], studio: TheStudio) -> File:
    """A looping animation. Instructions are such as "the chicken crosses the road"."""
    options = form.model_dump(include={"palette", "style", "seed", "frames", "fps", "size", "colour"})
    return download(f"animation.{form.format}", animation.animate(form.read(studio), form.instructions, **options).save)


class ExportForm(Drawing):
    format: exports.Export


@router.post("/export", dependencies=SLOW, response_class=File)
def export(form: Annotated[ExportForm, _MULTIPART], studio: TheStudio) -> File:
    """The drawing as lines, layers, masks or a scene file."""
    scene = form.read(studio)
    return download(form.format, lambda path: exports.export(scene, form.format, path))


class SearchForm(Drawing):
    words: str = Field(default="", max_length=MAX_WORDS_LENGTH, description='Such as "at night".')
    top: int = Field(default=10, ge=1, le=_MOST_HITS)


class Hit(BaseModel):
    name: str
    page: int | None
    score: float
    thumbnail: str | None = Field(description="A data URL, or null if the file is gone.")


@router.post("/search", dependencies=SLOW)
def search(form: Annotated[SearchForm, _MULTIPART], studio: TheStudio) -> list[Hit]:
    """Find pictures like the drawing, in the index that the studio was started with."""
    if studio.index is None:
        raise NotFoundError("no index is open: start the studio with --index")
    sketch = render(form.read(studio)).sketch if _is_scene(form.data) else form.data
    return [
        Hit(
            name=hit.path.name.encode(errors="replace").decode(),
            page=hit.page,
            score=hit.score,
            thumbnail=data_url(jpeg, "image/jpeg") if (jpeg := thumbnail(hit.path, hit.page)) else None,
        )
        for hit in studio.index.search(sketch, words=form.words, top=form.top, page=form.page)
    ]


class BookletForm(Look):
    files: list[UploadFile] = Field(max_length=MAX_DRAWINGS, description="Each file's name is its page's title.")


@router.post("/booklet", dependencies=SLOW, response_class=File)
def booklet(form: Annotated[BookletForm, _MULTIPART], studio: TheStudio) -> File:
    """A printable PDF of many drawings, coloured and captioned. The `Left-Out` header counts the unreadable files."""
    files = [(upload.filename or "", upload.file) for upload in form.files]
    left_out: list[str] = []
    paint = partial(colours.colorize, style=form.style, palette=form.palette, seed=form.seed)
    reply = download("booklet.pdf", lambda path: left_out.extend(write_booklet(files, path, studio.segmenter, paint)))
    reply.headers["Left-Out"] = str(len(left_out))
    return reply
