"""Naming a session, so that its owner can tell it from their others."""

# In order, since each browser also claims to be those after it.
_BROWSERS = {"Edg": "Edge", "OPR/": "Opera", "Firefox/": "Firefox", "FxiOS": "Firefox", "Chrome/": "Chrome"}
_BROWSERS |= {"CriOS": "Chrome", "Safari/": "Safari", "curl/": "curl", "python": "Python"}
_SYSTEMS = {"Android": "Android", "iPhone": "iPhone", "iPad": "iPad", "Windows": "Windows", "Mac OS": "Mac"}
_SYSTEMS |= {"CrOS": "ChromeOS", "Linux": "Linux"}


def describe(user_agent: str) -> str:
    """Return words such as "Firefox on Linux", none of which come from the header itself."""
    found = (
        next((names[mark] for mark in names if mark in user_agent), "") for names in (_BROWSERS, _SYSTEMS)
    )
    return " on ".join(filter(None, found))
