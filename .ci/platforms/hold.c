/* hold FILE SHARING MILLISECONDS: keeps a file open for reading, as a game or a virus scanner does.
   SHARING adds up what others may do meanwhile: 1 read, 2 write, 4 delete. It prints a line once it has the file. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(int count, char **arguments) {
    if (count != 4) return 2;
    HANDLE file = CreateFileA(arguments[1], GENERIC_READ, atoi(arguments[2]), NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return 1;
    puts("holding");
    fflush(stdout);
    Sleep(atoi(arguments[3]));
    return 0;
}
