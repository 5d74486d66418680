10 LOAD "shot" SCREEN$ : LOAD "numbers" DATA b(): LOAD "A b/c" DATA t$(): LOAD "con" CODE
20 PRINT AT 15,0;b(2);t$(2);PEEK 40000
