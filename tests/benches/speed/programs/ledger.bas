10 INPUT r: FOR z=1 TO r
20 CLS: LET debt=25000: LET rate=.0075: LET due=420.5
30 FOR m=1 TO 60: POKE 23692,255
40 LET fee=INT (debt*rate*100+.5)/100: LET debt=debt+fee-due
50 PRINT "Month ";m;TAB 10;fee;TAB 20;debt
60 NEXT m
70 NEXT z
