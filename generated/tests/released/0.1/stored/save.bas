10 DIM a(2): LET a(2)=5: DIM s$(2,3): LET s$(2)="abc": POKE 40000,7: LET kept=1.5: PRINT "picture"
20 SAVE "numbers" DATA a(): SAVE "A b/c" DATA s$(): SAVE "con" CODE 40000,1: SAVE "shot" SCREEN$ : SAVE "game" LINE 30: STOP
30 PRINT AT 2,0;"resumed ";kept
