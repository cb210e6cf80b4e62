#!/usr/bin/env python3
"""Record each tool of `kerf play` on one wall: stills, clips if there is ffmpeg, and a page."""

import argparse
import html
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ["blast", "drill", "saw", "charge", "flame"]
STILLS = {"before": 0.0, "during": 0.53, "after": 1.0}
STYLE = ("body{font:16px system-ui;margin:2em;color-scheme:light dark}"
         "div{display:grid;grid-template-columns:1fr 1fr;gap:8px;max-width:1300px}"
         "img,video{width:100%}")


def make_clip(frames: Path, clip: Path) -> None:
    subprocess.run([
        "ffmpeg", "-loglevel", "error", "-y", "-framerate", "30", "-i", "%05d.png", "-vf",
        "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p",
        clip.resolve()
    ], cwd=frames, check=True)


def film(play: list[str], tool: str, output: Path) -> str:
    """Returns the tool's part of the page."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*play, "--scenario", tool, "--film", folder], check=True)
        frames = sorted(Path(folder).glob("*.png"))
        media = ""
        for name, share in STILLS.items():
            shutil.copy(frames[round(share * (len(frames) - 1))], output / f"{tool}-{name}.png")
            media += f'<img src="{tool}-{name}.png" alt="{tool}, {name}">'
        if shutil.which("ffmpeg"):
            make_clip(Path(folder), output / f"{tool}.mp4")
            media += f'<video src="{tool}.mp4" controls loop muted></video>'
    return f"<h2>{tool}</h2><div>{media}</div>\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to kerf play.",
                                     allow_abbrev=False)
    parser.add_argument("--level", type=Path, default=ROOT / "examples/levels/castle.json")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build/reel")
    parser.add_argument("--kerf", default=ROOT / "build/kerf")
    options, others = parser.parse_known_args()
    options.output.mkdir(parents=True, exist_ok=True)
    play = [
        str(options.kerf), "play",
        str(options.level), "--headless", "--quality", "high", *others
    ]
    try:
        parts = [film(play, tool, options.output) for tool in TOOLS]
    except subprocess.CalledProcessError as error:
        sys.exit(str(error))
    page = options.output / "index.html"
    page.write_text(
        f"<!doctype html><meta charset=utf-8><title>Kerf's tools</title><style>{STYLE}</style>\n"
        f"<h1>Kerf's tools on {html.escape(options.level.name)}</h1>\n{''.join(parts)}",
        encoding="utf-8")
    print(f"Wrote {page}")


if __name__ == "__main__":
    main()
