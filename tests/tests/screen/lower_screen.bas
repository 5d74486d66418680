10 BORDER 1: PAPER 6: INK 2: CLS
20 FOR i=1 TO 21: PRINT i;TAB i+3; PAPER 8; INK 9; BRIGHT i>10;"row": NEXT i
30 PRINT #0;"one"'"two"' INK 4;"three";
40 POKE 23692,255: FOR i=1 TO 3: PRINT PAPER i;"scrolled",PEEK 23659: NEXT i
50 INPUT AT 5,3;"first";a;AT 1,0; INVERSE 1;(a*2);" second ";b$'LINE c$
60 PRINT a;b$;c$,PEEK 23689;" ";PEEK 23692
70 PRINT #1;AT 2,20;"kept";: INPUT ; INK 5;"again";#2;"above";#0;d
