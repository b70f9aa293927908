. ./leap.sh

is_leap 2024 || { echo "FAIL: 2024 is a leap year"; exit 1; }
is_leap 2023 && { echo "FAIL: 2023 is not a leap year"; exit 1; }
is_leap 1900 && { echo "FAIL: 1900 is not a leap year"; exit 1; }
is_leap 2000 || { echo "FAIL: 2000 is a leap year"; exit 1; }
echo ok
