  10 REM Four moves, by 5 to 8 and 0, in a loop in a subroutine
  20 INPUT LINE n$: LET x=10: LET y=10
  30 GO SUB 100: PRINT AT 2,0;"done ";n$;" at ";x;",";y;" ";INT (RND*1000): STOP
 100 FOR m=1 TO 4
 110 IF INKEY$<>"" THEN GO TO 110
 120 PRINT AT 0,0;"move ";m;" at ";x;",";y;"  "
 130 LET k$=INKEY$: IF k$="" THEN GO TO 130
 140 LET x=x+(k$="8")-(k$="5"): LET y=y+(k$="6")-(k$="7"): IF k$="0" THEN LET x=0
 150 NEXT m: RETURN
