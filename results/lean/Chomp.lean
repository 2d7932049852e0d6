import Chomp.Decide
import Chomp.Handout
