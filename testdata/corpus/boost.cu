// Options: -std=c++17 -I$LIBS/include
#include <boost/algorithm/string.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/mp11.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/variant2.hpp>
#include <iostream>

int main() {
    boost::container::small_vector<int, 4> row{1, 2};
    boost::unordered_flat_map<int, std::string> names{{2, boost::to_upper_copy(std::string("two"))}};
    boost::variant2::variant<int, char> either = 'x';
    std::cout << names[row.back()] << either.index() << sizeof(boost::mp11::mp_at_c<std::tuple<char, long>, 1>);
}
