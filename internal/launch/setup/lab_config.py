"""Configures JupyterLab so that a sanitized HTML export keeps its plots, tables and prose.

nbconvert's own sanitizer prints img, th and even p tags as text. This one still lets no script through.
"""

import re

import bleach
from bleach.css_sanitizer import ALLOWED_CSS_PROPERTIES, CSSSanitizer

TAGS = {
    *bleach.ALLOWED_TAGS,
    *("div", "span", "p", "pre", "br", "hr", "sub", "sup", "del", "img"),
    *("table", "caption", "thead", "tbody", "tr", "th", "td"),
    *(f"h{level}" for level in range(1, 7)),
}
STYLES = {*ALLOWED_CSS_PROPERTIES, "max-width", "margin-left"}
# Pictures are data: addresses, but a link to one could open a page with a script.
SAFE_LINK = re.compile(r"(https?|mailto):|[^:]*$")


def allowed(tag: str, name: str, value: str) -> bool:
    if name == "href":
        return tag == "a" and SAFE_LINK.match(value) is not None
    if name in ("src", "alt", "width", "height"):
        return tag == "img"
    return name in ("class", "id", "title", "style", "colspan", "rowspan")


def clean_html(markup: object) -> str:
    return bleach.clean(
        markup.decode() if isinstance(markup, bytes) else str(markup),
        tags=TAGS,
        attributes=allowed,
        protocols={*bleach.ALLOWED_PROTOCOLS, "data"},
        css_sanitizer=CSSSanitizer(allowed_css_properties=STYLES),
    )


globals()["get_config"]().HTMLExporter.filters = {"clean_html": clean_html}
