"""The folders that a browser or a service makes by itself, in bookmark HTML."""

from collections.abc import Mapping

# Chrome and Firefox mark theirs in every language.
_MARKS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}
_SAFARIS_READING_LIST = "com.apple.ReadingList"
# Other browsers leave only the name, and so does a browser that imported another's bookmarks.
_NAMES_BY_LANGUAGE = """
bookmarks, bookmarks bar, bookmarks menu, bookmarks toolbar, favorites, favorites bar, favourites
favourites bar, mobile bookmarks, other bookmarks, other favorites, other favourites, reading list
tab group favorites, tab group favourites, unlabeled, unsorted, unsorted bookmarks, imported
lesezeichen, lesezeichenleiste, lesezeichen-menü, lesezeichenmenü, lesezeichen-symbolleiste
weitere lesezeichen, andere lesezeichen, mobile lesezeichen, unsortierte lesezeichen, favoriten
favoritenleiste, weitere favoriten, leseliste
favoris, barre de favoris, barre des favoris, autres favoris, favoris sur mobile, menu signets
barre personnelle, menu des marque-pages, autres marque-pages, marque-pages non classés
marcadores, barra de marcadores, menú marcadores, menú de marcadores, otros marcadores
marcadores del móvil, favoritos, barra de favoritos, otros favoritos, outros favoritos
outros marcadores, menu de favoritos
preferiti, barra dei preferiti, altri preferiti, barra dei segnalibri, menu segnalibri
altri segnalibri
bladwijzerbalk, bladwijzermenu, andere bladwijzers, mobiele bladwijzers, favorieten
pasek zakładek, menu zakładek, inne zakładki, pozostałe zakładki, ulubione
lišta záložek, ostatní záložky, bokmärkesfältet, övriga bokmärken, andra bokmärken
yer işaretleri çubuğu, diğer yer işaretleri
панель закладок, меню закладок, другие закладки, мобильные закладки, избранное, інші закладки
ブックマーク バー, ブックマークメニュー, その他のブックマーク, 他のブックマーク, お気に入り
书签栏, 书签菜单, 书签工具栏, 其他书签, 移动设备书签, 收藏夹栏, 个人收藏, 書籤列, 其他書籤
북마크바, 기타 북마크, 모바일 북마크, 즐겨찾기
"""
_NAMES = {name for line in _NAMES_BY_LANGUAGE.strip().split("\n") for name in line.split(", ")}


def is_root_folder(name: str, attributes: Mapping[str, str], *, is_at_top: bool) -> bool:
    is_marked = _MARKS & attributes.keys() or attributes.get("id") == _SAFARIS_READING_LIST
    return bool(is_marked) or (is_at_top and name.lower() in _NAMES)
