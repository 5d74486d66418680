10 INPUT r: FOR z=1 TO r
20 RESTORE: DIM w$(24,8): FOR i=1 TO 24: READ w$(i): NEXT i
30 FOR i=2 TO 24: FOR j=i TO 2 STEP -1
40 IF w$(j)<w$(j-1) THEN LET t$=w$(j): LET w$(j)=w$(j-1): LET w$(j-1)=t$: NEXT j
50 NEXT i
60 LET n=0: FOR i=1 TO 24: LET t$=w$(i)
70 IF t$(LEN t$)=" " THEN LET t$=t$( TO LEN t$-1): GO TO 70
80 FOR j=1 TO LEN t$: IF t$(j)="a" OR t$(j)="e" OR w$(i,j TO j)="o" THEN LET n=n+1
90 NEXT j: LET u$=t$(2 TO )+t$(1)+"ay": NEXT i
100 NEXT z: PRINT n,u$
110 DATA "north","south","east","west","take","drop","lamp","sword","open","door","look","help"
120 DATA "climb","tree","read","scroll","eat","apple","light","candle","wear","cloak","quit","score"
