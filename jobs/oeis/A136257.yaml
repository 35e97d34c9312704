# Mirror-chess games of n moves, in which Black copies White
kind: mirror
column: plays
to: 9
format: bfile
