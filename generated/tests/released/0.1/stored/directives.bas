#!machine 48k
#!notation bas2tap
#!program "every"
#!autostart 20
#!numbers 48k
#!var n: Num = 1.5
#!var w$: Str = "word"
#!var t: NumArray(2) = 7, 8
#!memory 65368
#!bytes 7E81 00*6
10 PRINT "skipped"
20 PRINT n;w$;t(2);PEEK 65369;"{A}"
#!block 255
#!bytes 01 02*3
#!program "odd"
#!verbatim
#!last-line-length 65535
#!tail
#!bytes 0102
#!variables
#!bytes FF00
20 PRINT )
10 STOP
