"""The fields of a request, from its address and its body."""

import io
from urllib.parse import parse_qsl

from python_multipart import parse_form
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File

from phylodep.errors import InputError

Fields = dict[str, str]

_MOST_FIELDS = 100


def fields_of(query: bytes, content_type: str, body: bytes) -> Fields:
    """Text that is not UTF-8 is refused, where Starlette's own reader would guess at it."""
    kind = content_type.partition(";")[0].strip().lower()
    try:
        if kind == "multipart/form-data":
            return _urlencoded(query) | _multipart(content_type, body)
        if body and kind != "application/x-www-form-urlencoded":
            raise InputError("the body must be a form, urlencoded or multipart")
        return _urlencoded(query) | _urlencoded(body)
    except UnicodeDecodeError:
        raise InputError("the request is not in UTF-8") from None
    except (FormParserError, ValueError) as error:
        raise InputError(f"the form cannot be read: {error}") from None


def _urlencoded(content: bytes) -> Fields:
    pairs = parse_qsl(
        content.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS
    )
    return dict(pairs)


def _multipart(content_type: str, body: bytes) -> Fields:
    fields: Fields = {}

    def on_field(field: Field) -> None:
        fields[(field.field_name or b"").decode()] = (field.value or b"").decode()

    def on_file(file: File) -> None:
        with file.file_object as stream:
            stream.seek(0)
            fields[(file.field_name or b"").decode()] = stream.read().decode()

    parse_form({"Content-Type": content_type.encode()}, io.BytesIO(body), on_field, on_file)
    return fields
