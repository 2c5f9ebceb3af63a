/* Smooths a picture, and prints its mean brightness. The loops of blur() are in Fortran's order. */
#include <stdio.h>

enum { ROWS = 2000, COLUMNS = 2000, PASSES = 100 };

static float picture[ROWS][COLUMNS], blurred[ROWS][COLUMNS];

static void draw(void)
{
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            picture[y][x] = (float)((x * 7 + y * 13) % 256);
}

void blur(void)
{
    for (int x = 1; x < COLUMNS - 1; x++)
        for (int y = 1; y < ROWS - 1; y++)
            blurred[y][x] = 0.25f * (picture[y - 1][x] + picture[y + 1][x] +
                                     picture[y][x - 1] + picture[y][x + 1]);
}

void blend(float weight)
{
    for (int y = 1; y < ROWS - 1; y++)
        for (int x = 1; x < COLUMNS - 1; x++)
            picture[y][x] += weight * (blurred[y][x] - picture[y][x]);
}

int main(void)
{
    draw();
    for (int pass = 0; pass < PASSES; pass++) {
        blur();
        blend(0.5f);
    }
    double sum = 0;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            sum += picture[y][x];
    printf("mean brightness %.6f\n", sum / ROWS / COLUMNS);
    return 0;
}
