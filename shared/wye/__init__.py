"""Wye: YINSH, Yoté and Yspahan, with AI opponents and records that anyone can verify."""

__version__ = "0.2.0"
