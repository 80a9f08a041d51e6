"""Markup within a line: links, bold and italics, and the -{...}- of wikis with several scripts."""

import re
from collections.abc import Iterable

from wikilm.corpus.wikitext.characters import GAP, without_stray_closers

MEDIA_TYPES = "jpe?g|png|svg|gif|tiff?|webp|og[gav]|webm|mp3|wav|flac|mid|pdf|djvu|xcf|stl"
# The prefixes of links to other Wikipedias. Any other, as in [[re:publica]], is part of a title.
LANGUAGE_CODES = (
    "aa ab ace ady af ak als alt am ami an ang ann anp ar arc ary arz as ast atj av avk awa ay az azb ba ban "
    "bar bat bbc bcl bdr be bew bg bh bi bjn blk bm bn bo bpy br bs btm bug bxr ca cbk cdo ce ceb ch cho chr "
    "chy ckb co cr crh cs csb cu cv cy da dag de dga din diq dsb dtp dty dv dz ee el eml en eo es et eu ext "
    "fa fat ff fi fiu fj fo fon fr frp frr fur fy ga gag gan gcr gd gl glk gn gom gor got gpe gsw gu guc gur "
    "guw gv ha hak haw he hi hif ho hr hsb ht hu hy hyw hz ia iba id ie ig igl ii ik ilo inh io is it iu ja "
    "jam jbo jv ka kaa kab kbd kbp kcg kg kge ki kj kk kl km kn knc ko koi kr krc ks ksh ku kus kv kw ky la "
    "lad lb lbe lez lfn lg li lij lld lmo ln lo lrc lt ltg lv lzh mad mai map mdf mg mh mhr mi min mk ml mn "
    "mni mnw mo mos mr mrj ms mt mus mwl my myv mzn na nah nan nap nb nds ne new ng nia nl nn no nov nqo nr "
    "nrm nso nup nv ny oc olo om or os pa pag pam pap pcd pcm pdc pfl pi pih pl pms pnb pnt ps pt pwn qu rki "
    "rm rmy rn ro roa rsk ru rue rup rw sa sah sat sc scn sco sd se sg sgs sh shi shn si simple sk skr sl sm "
    "smn sn so sq sr srn ss st stq su sv sw syl szl szy ta tay tcy tdd te tet tg th ti tig tk tl tly tn to "
    "tok tpi tr trv ts tt tum tw ty tyv udm ug uk ur uz ve vec vep vi vls vo vro wa war wo wuu xal xh xmf yi "
    "yo yue za zea zgh zh zu"
)

_LANGUAGE_CODE = rf"(?=[a-z-]++:)(?:{LANGUAGE_CODES.replace(' ', '|')})(?:-[a-z]{{1,10}}){{0,2}}"
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*+\|(?!\]\])|:)?+([^\[\]]*+)\]\]")
_TARGET = re.compile(r"\[\[(?:[^\[\]|\n]*+\|(?!\]\])|:)?")
_EXTERNAL = re.compile(
    r"\[(?:(?i:https?:|ftps?:|ircs?:)?//|mailto:|news:)[^\s\[\]<>\"]*+ *+(?:([^\[\]\n]*+)\])?"
)


class HiddenLinks:
    """The links that show nothing in the text. They depend on what a wiki calls files and categories."""

    def __init__(self, namespaces: Iterable[str]) -> None:
        names = "|".join(sorted(re.escape(name).replace(r"\ ", "[ _]") for name in namespaces))
        self._link = re.compile(
            rf"""\[\[ (?=[^:\]|]{{1,40}}+:)  # most links have no colon, and are ruled out here
            (?: [ _]*+ (?i:{names}) [ _]*+ :
              | {_LANGUAGE_CODE} : (?=[^\[\]|\n]*+\]\])
              | (?!Media:) \w++ : [^\[\]|\n]{{1,250}}? \.(?i:{MEDIA_TYPES}) [ ]*+ (?=[|\]]) )
            (?: {_balanced(depth=4)} \]\]
              | [^\n{{}}]*+ )  # never closed""",
            re.VERBOSE,
        )

    def drop(self, text: str) -> str:
        """Remove files with their captions, categories, and links to other languages."""
        return self._link.sub(GAP, text)


def label_internal_links(text: str) -> str:
    """Replace [[target|label]] by its label. An end without a partner goes too."""
    if "[" in text:
        text = "".join(_PLAIN_LINK.split(text))  # which runs no Python for each link
    if "[" in text:
        text = _TARGET.sub("", text)
    return without_stray_closers(text, "[", "]")


def label_external_links(text: str) -> str:
    """Replace [https://example.org label] by its label."""
    return _EXTERNAL.sub(lambda link: link[1] or GAP, text) if "[" in text else text


def _balanced(depth: int) -> str:
    """A pattern for a caption with brackets in it. A fixed depth keeps the search linear."""
    text = r"[^\[\]]*+"
    return rf"{text}(?:\[{_balanced(depth - 1)}\]{text})*" if depth else text


_RUN = re.compile(r"(''+)")


def strip_emphasis(text: str) -> str:
    """Remove the marks of bold and italics, and keep the apostrophe of l'''Écho''."""
    if "'" not in text:
        return text
    kept = []
    position = 0
    while (bold := text.find("'''", position)) >= 0:
        start = max(text.rfind("\n", position, bold), position)
        end = text.find("\n", bold)
        end = len(text) if end < 0 else end
        kept += text[position:start].split("''")
        kept.append(_strip_line(text[start:end]))
        position = end
    return "".join(kept + text[position:].split("''"))


def _strip_line(line: str) -> str:
    pieces = _RUN.split(line)
    texts, runs = pieces[::2], [len(run) for run in pieces[1::2]]
    for index, run in enumerate(runs):
        if run == 4 or run > 5:
            runs[index] = 3 if run == 4 else 5
            texts[index] += "'" * (run - runs[index])
    # MediaWiki's rule: if neither kind pairs up, one bold mark is an apostrophe and an italic mark.
    both = runs.count(5)
    if (runs.count(2) + both) % 2 and (runs.count(3) + both) % 2 and 3 in runs:
        bold = [index for index, run in enumerate(runs) if run == 3]
        texts[min(bold, key=lambda index: _unlikeliness(texts[index]))] += "'"
    return "".join(texts)


def _unlikeliness(before: str) -> int:
    """An apostrophe most likely follows a word of one letter, then any word, then a space."""
    if before.endswith(" "):
        return 2
    return 0 if before[-2:-1] == " " else 1


_SPAN = re.compile(r"-\{(?!\{)([^{}\n]*+(?:(?<=[;|])\n[^{}\n]*+)*+\n?)\}-")
_MAX_VARIANT_NESTING = 10
_FLAGS = re.compile(r"\s*+([A-Za-z;\s-]{0,40}+)\|")
_FIRST_VARIANT = re.compile(
    r"(?:[^;=]{0,100}+=>)?\s*+(?:zh|sr|kk|ku|uz|gan|wuu|crh|sh)(?:-\w++)?\s*+:([^;]*+)"
)
_SHOW_NOTHING = {"H", "T", "-", "D"}


def resolve_variants(text: str) -> str:
    """Keep protected text, and the first spelling where there is one for each variant."""
    for _ in range(_MAX_VARIANT_NESTING):
        if "}" not in text or "}-" not in text:
            break
        text = _SPAN.sub(_resolve, text)
    return text


def _resolve(span: re.Match[str]) -> str:
    text = span[1]
    if flags := _FLAGS.match(text):
        if _SHOW_NOTHING.intersection(flags[1].replace(" ", "").split(";")):
            return ""
        text = text[flags.end() :]
    variant = _FIRST_VARIANT.match(text)
    return variant[1].strip() if variant else text
