"""Learn morphemes with their meanings as a probabilistic Combinatory Categorial Grammar."""

from ccglab_bridge.ccg import display

__version__ = "0.1.0"


def _notebook_html(value: object) -> str:
    from ccglab_bridge.views.notebook import notebook_html

    return notebook_html(value)


display.render_html = _notebook_html
