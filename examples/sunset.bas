  10 REM Sunset, with new mountains every time
  20 RANDOMIZE : BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLS
  30 DIM b$(32): LET horizon=64
  40 GO SUB 1000: GO SUB 2000: GO SUB 3000
  50 LET edge=0: LET way=1: GO SUB 4000
  60 LET edge=255: LET way=-1: GO SUB 4000
  70 GO SUB 5000
  80 GO SUB 6000
  90 STOP
1000 REM paint the sky
1010 FOR r=0 TO 13
1020 PRINT AT r,0; PAPER VAL "00001111333222"(r+1);b$
1030 NEXT r
1040 PAPER 8
1050 RETURN
2000 REM light the stars
2010 DIM x(40): DIM y(40)
2020 FOR i=1 TO 40
2030 LET x(i)=INT (RND*256): LET y(i)=175-INT (RND*RND*56)
2040 PLOT x(i),y(i)
2050 NEXT i
2060 RETURN
3000 REM raise the sun
3010 LET radius=46
3020 FOR y=-24 TO radius-1
3030 REM The slits grow wider towards the horizon.
3040 IF y<16 AND y-8*INT (y/8)<(20-y)/12 THEN GO TO 3070
3050 LET half=INT SQR (radius*radius-y*y)
3060 PLOT INK 6;128-half,horizon+24+y: DRAW INK 6;2*half-1,0
3070 NEXT y
3080 RETURN
4000 REM build mountains
4010 LET height=26+RND*12: LET slope=1
4020 FOR i=0 TO 79
4030 IF RND<.2 THEN LET slope=-SGN slope*(.6+RND)
4040 IF height>46 OR height>(79-i)*1.1 THEN LET slope=-1.2
4050 IF height<12 AND i<60 THEN LET slope=1
4060 LET height=height+slope
4070 IF height>0 THEN PLOT INK 0;edge+way*i,horizon: DRAW INK 0;0,height
4080 NEXT i
4090 RETURN
5000 REM rule the plain
5010 INK 3
5020 FOR i=0 TO 7: PLOT 0,horizon-1-i*i*1.25: DRAW 255,0: NEXT i
5030 FOR i=-10 TO 10
5040 LET x=127+12*i: LET lean=40*i: LET drop=horizon-1
5050 IF ABS (x+lean-127)>127 THEN LET drop=drop*(127-ABS (12*i))/ABS lean: LET lean=127+127*SGN i-x
5060 PLOT x,horizon-1: DRAW lean,-drop
5070 NEXT i
5080 RETURN
6000 REM shimmer
6010 FOR r=14 TO 21
6020 LET i=1+INT (RND*40)
6030 PRINT AT r,0; OVER 1; INK 5;b$
6040 PLOT OVER 1; INK 8;x(i),y(i): PAUSE 4: PLOT OVER 1; INK 8;x(i),y(i)
6050 PRINT AT r,0; OVER 1; INK 3;b$
6060 IF INKEY$<>"" THEN RETURN
6070 NEXT r
6080 GO TO 6010
